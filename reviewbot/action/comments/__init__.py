"""What a comment of the bot's holds: its state, its text and its progress."""
