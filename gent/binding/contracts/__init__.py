"""Reading a module's icontract decorators and annotations, without calling its code."""
