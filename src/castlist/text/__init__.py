"""The text stage: mentions, chains, speakers and names, read as a fold."""
