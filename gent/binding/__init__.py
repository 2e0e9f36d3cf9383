"""Operations to Python."""
