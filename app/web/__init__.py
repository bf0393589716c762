"""Routes, sockets and pages. Each parses, calls and answers."""
