"""Rule sets, designs and scenarios as frozen values, read and checked."""
