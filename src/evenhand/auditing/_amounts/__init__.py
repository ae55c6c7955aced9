"""The audit of amounts: pay, prices, limits, or a model's predictions of them."""
