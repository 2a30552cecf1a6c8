// Tells the guest of an Intel PWM block with four channels, because Debian's kernel
// has no other PWM driver that could bind. Nothing is behind its registers.
DefinitionBlock ("", "SSDT", 2, "COGNET", "PWM", 1)
{
	Device (\_SB.PWM0)
	{
		Name (_HID, "80865AC8")
		Name (_CRS, ResourceTemplate () { Memory32Fixed (ReadWrite, 0xFED80000, 0x1000) })
	}
}
