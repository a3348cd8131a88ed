"""Label Studio projects out, and its exports back in as the two papers' corpora."""
