"""Zero-sum games with hidden information, solved in sequence form."""
