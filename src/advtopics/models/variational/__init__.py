"""Variational auto-encoders: NVDM, ProdLDA and Scholar."""
