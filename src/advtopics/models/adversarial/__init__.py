"""Models trained against a critic: ToMCAT, sToMCAT and TIGAN, and the earlier ATM and BAT."""
