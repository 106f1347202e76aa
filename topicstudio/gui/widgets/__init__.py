"""Parts of pages. They show what they are given, and know nothing of the session."""
