"""Pip: one unit tall, standing on y = 0 and facing +z. Its left is +x."""
