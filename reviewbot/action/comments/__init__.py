"""What a comment of the bot's holds: its state and its text."""
