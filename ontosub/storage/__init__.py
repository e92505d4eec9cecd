"""The SQLite database, its repositories and migrations, and the project archive."""
