"""`bench --esp`: what each mode of sending saves, and what the store costs."""
