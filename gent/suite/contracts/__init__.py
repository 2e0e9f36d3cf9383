"""The suite for a module's icontract decorators: a test file, and the bindings that it imports."""
