"""Reads the text of an answer into a tree. `answer.read_answer` is the way in."""
