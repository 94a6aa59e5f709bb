"""Between a document and the models: what they are given to read, and what is made of their answers."""
