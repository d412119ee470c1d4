"""How settings are declared, validated and described."""
