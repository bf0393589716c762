"""Tables: their pure state, the live room around it, and the lobby."""
