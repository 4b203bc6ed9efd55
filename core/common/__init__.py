"""What every part of the product shares: errors, limits, numbers, JSON and the console."""
