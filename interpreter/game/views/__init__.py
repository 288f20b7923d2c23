"""What a seat is shown of the table, and what it is offered."""
