"""Makes a lot of one statement, and finds the lots that a phrase refers back to."""
