"""What people read: Markdown templates, escaping and decision records."""
