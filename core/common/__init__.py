"""What every part of the product shares: errors, limits, exact numbers and canonical JSON."""
