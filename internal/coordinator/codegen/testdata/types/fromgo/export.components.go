package fromgo

import "github.com/cognet-robot/cognet/types/body"

// Sample has one field of every sort.
type Sample struct {
	Valid  bool       `json:"valid" required:"true"`
	Side   string     `json:"side" enum:"left,far_right"`
	Range  float32    `json:"range" unit:"m" min:"0" max:"12.5"` // To the nearest thing.
	Count  int64      `json:"count"`
	Raw    []byte     `json:"raw"`
	Depths []uint16   `json:"depths"`
	Corner [2]float64 `json:"corner"`
	Marks  []mark     `json:"marks"`
	Force  body.Vec3  `json:"force" unit:"N"`
}

type mark struct {
	Label string `json:"label"`
}
