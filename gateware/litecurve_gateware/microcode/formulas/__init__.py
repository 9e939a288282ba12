"""Group laws as plain functions over field elements. They run on traced values and on integers alike."""
