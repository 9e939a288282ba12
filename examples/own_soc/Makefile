# The driver and the command `agree`, as a library for LiteX's BIOS.
# LiteX's Builder runs this in software/liblitecurve/ of its output folder; see bios.py.
include ../include/generated/variables.mak
include $(SOC_DIRECTORY)/software/common.mak

DRIVER = ../../driver
OBJECTS = litecurve.o agreement.o bios_command.o
VPATH = $(LIBLITECURVE_DIRECTORY):$(DRIVER)
CFLAGS += -I$(DRIVER) -ffreestanding

liblitecurve.a: $(OBJECTS)
	$(AR) crs $@ $^

%.o: %.c
	$(compile)

-include $(OBJECTS:.o=.d)
