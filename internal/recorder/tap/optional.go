package tap

import "github.com/cognet-robot/cognet/drivers"

// like returns t with just those optional interfaces that own has.
func like(own drivers.Buses, t buses) drivers.Buses {
	return only(ifIs[drivers.OutputOpener](own, "o")+ifIs[drivers.EdgeOpener](own, "e")+ifIs[drivers.PWMOpener](own, "p")+
		ifIs[drivers.CANOpener](own, "c")+ifIs[drivers.Reserver](own, "r"), t)
}

// only returns t with the optional interfaces that the letters stand for. A Go
// type's methods are fixed, so each of the 32 sets needs a type of its own.
func only(letters string, t buses) drivers.Buses {
	type (
		b = drivers.Buses
		o = drivers.OutputOpener
		e = drivers.EdgeOpener
		p = drivers.PWMOpener
		c = drivers.CANOpener
		r = drivers.Reserver
	)
	switch letters {
	case "o":
		return struct {
			b
			o
		}{t, t}
	case "e":
		return struct {
			b
			e
		}{t, t}
	case "p":
		return struct {
			b
			p
		}{t, t}
	case "c":
		return struct {
			b
			c
		}{t, t}
	case "r":
		return struct {
			b
			r
		}{t, t}
	case "oe":
		return struct {
			b
			o
			e
		}{t, t, t}
	case "op":
		return struct {
			b
			o
			p
		}{t, t, t}
	case "oc":
		return struct {
			b
			o
			c
		}{t, t, t}
	case "or":
		return struct {
			b
			o
			r
		}{t, t, t}
	case "ep":
		return struct {
			b
			e
			p
		}{t, t, t}
	case "ec":
		return struct {
			b
			e
			c
		}{t, t, t}
	case "er":
		return struct {
			b
			e
			r
		}{t, t, t}
	case "pc":
		return struct {
			b
			p
			c
		}{t, t, t}
	case "pr":
		return struct {
			b
			p
			r
		}{t, t, t}
	case "cr":
		return struct {
			b
			c
			r
		}{t, t, t}
	case "oep":
		return struct {
			b
			o
			e
			p
		}{t, t, t, t}
	case "oec":
		return struct {
			b
			o
			e
			c
		}{t, t, t, t}
	case "oer":
		return struct {
			b
			o
			e
			r
		}{t, t, t, t}
	case "opc":
		return struct {
			b
			o
			p
			c
		}{t, t, t, t}
	case "opr":
		return struct {
			b
			o
			p
			r
		}{t, t, t, t}
	case "ocr":
		return struct {
			b
			o
			c
			r
		}{t, t, t, t}
	case "epc":
		return struct {
			b
			e
			p
			c
		}{t, t, t, t}
	case "epr":
		return struct {
			b
			e
			p
			r
		}{t, t, t, t}
	case "ecr":
		return struct {
			b
			e
			c
			r
		}{t, t, t, t}
	case "pcr":
		return struct {
			b
			p
			c
			r
		}{t, t, t, t}
	case "oepc":
		return struct {
			b
			o
			e
			p
			c
		}{t, t, t, t, t}
	case "oepr":
		return struct {
			b
			o
			e
			p
			r
		}{t, t, t, t, t}
	case "oecr":
		return struct {
			b
			o
			e
			c
			r
		}{t, t, t, t, t}
	case "opcr":
		return struct {
			b
			o
			p
			c
			r
		}{t, t, t, t, t}
	case "epcr":
		return struct {
			b
			e
			p
			c
			r
		}{t, t, t, t, t}
	case "oepcr":
		return struct {
			b
			o
			e
			p
			c
			r
		}{t, t, t, t, t, t}
	}
	return struct{ b }{t}
}

func ifIs[T any](value any, letter string) string {
	if _, is := value.(T); is {
		return letter
	}
	return ""
}
