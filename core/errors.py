"""Errors meant for people: each message says what happened, where, and what to do."""


class TieoutError(Exception):
    """A failure that the user can act on. Anything else that is raised is a bug."""


class InputError(TieoutError):
    """A file, question or setting that cannot be used as it is."""


class LibraryError(TieoutError):
    """The library cannot be opened or changed, or lacks a named document."""


class ModelError(TieoutError):
    """A model cannot be fetched, loaded or reached."""


class ProgramError(TieoutError):
    """A DSL program that cannot be read or has no result."""
