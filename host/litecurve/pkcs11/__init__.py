"""The PKCS#11 module. A program loads the C of shim/, which hands each call to a helper process in Python.

shim/ -> socket -> launch, serving, messages -> functions/ -> application -> board -> Device

objects and templates say what an object is. files keeps on the host what the board has no room for.
"""
