"""What a survey asks, and what may be told of its answers. It writes nothing."""
