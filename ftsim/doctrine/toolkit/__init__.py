"""What a doctrine's file may call."""
