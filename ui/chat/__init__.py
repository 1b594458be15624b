"""The Gradio page: chat, library, table and topics."""

from ui.chat.mounting import mount_chat

__all__ = ["mount_chat"]
