"""Failures that a user can act on. Each message says what went wrong and names the next step."""


class AbstractsError(Exception):
    """Shown to the user as it is, with no traceback."""


class InputError(AbstractsError):
    """A question, file or argument can't be used."""


class NotFoundError(InputError):
    """No paper or import has the id that was given."""


class LibraryError(AbstractsError):
    """The library can't be opened, read or written."""


class ModelError(AbstractsError):
    """A model can't be loaded or reached."""
