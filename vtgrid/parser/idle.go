package parser

// Idle reports that no sequence or character has been begun and not finished.
func (p *Parser) Idle() bool { return p.state == ground }
