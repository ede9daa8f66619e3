"""What each command does. Heavy libraries load with the command that needs them."""
