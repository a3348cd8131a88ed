"""Train the detective."""
