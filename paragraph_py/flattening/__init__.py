"""Giving a photographed page back flat and evenly lit, and several such pages as a PDF."""
