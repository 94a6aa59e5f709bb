"""Tables, fixtures, mail, logs and listings: the text that is not made of sentences."""
