"""The PKCS#11 module. A program loads the C of shim/, which hands each call to a helper process in Python.

shim/ -> socket -> launch, serving, messages -> functions/ -> application, objects -> board -> Device
"""
