"""What every command's output keeps to: safe files, true figures and quoted commands."""
