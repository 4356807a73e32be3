"""File readers, the tables and facts read from them, and the library that keeps both."""
