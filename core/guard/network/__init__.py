"""What each kind of program does on the network."""
