"""The HTTP API, and the guards that stand in front of it and of the chat page."""
