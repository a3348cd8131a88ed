"""Liu and Keller (2023), "Detecting and Grounding Important Characters in Visual Stories"."""
