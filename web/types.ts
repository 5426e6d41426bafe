// The types that several folders share. They are global, so no file has to import them.
// Any other type stays with its module, and is imported from there.

type Point = [x: number, y: number];
type Rect = [left: number, top: number, right: number, bottom: number];
type Size = { width: number; height: number };

type ComponentChildren = import("preact").ComponentChildren;
type FindOptions = import("./engine/protocol.js").FindOptions;
type Match = import("./engine/protocol.js").Match;
type Picture = import("./engine/protocol.js").Picture;
type Result = import("./engine/protocol.js").Result;
type Progress = import("./worker/client.js").Progress;
type Manifest = import("./site.js").Manifest;
type Sample = import("./site.js").Sample;
type SiteFile = import("./site.js").SiteFile;
type SitePack = import("./site.js").SitePack;
type Edition = import("./packs/edition.js").Edition;
type Piece = import("./packs/edition.js").Piece;
type PackRecord = import("./storage/records.js").PackRecord;
type Hotspot = import("./content/actions.js").Hotspot;
type PageKey = import("./content/page-content.js").PageKey;
type PageContent = import("./content/page-content.js").PageContent;
type Word = import("./content/text.js").Word;
type WordRange = import("./content/text.js").WordRange;
type PagePainter = import("./content/paint.js").PagePainter;
type Mark = import("./marks/format.js").Mark;
type Scanner = import("./scanner/scanner.js").Scanner;
type Box = import("./scanner/scene.js").Box;
type Scene = import("./scanner/scene.js").Scene;
type ScenePage = import("./scanner/scene.js").ScenePage;
type SourceKind = import("./scanner/frame-loop.js").SourceKind;
type Reader = import("./reader/reader.jsx").Reader;
type Page = import("./reader/pages.js").Page;
type CardTool = import("./reader/cards/card.jsx").CardTool;
type IconName = import("./ui/icons.js").IconName;
type StringKey = keyof typeof import("./strings/catalogue.js").CATALOGUE;
