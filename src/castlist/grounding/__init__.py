"""Which figures are which characters, and which figures are the same individual."""
