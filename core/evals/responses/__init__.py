"""Saved responses: their formats, a store for them, and their pairing with a lane's cases."""
