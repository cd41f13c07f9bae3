"""One battle with its log on."""
