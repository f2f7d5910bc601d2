// Reads the public API, with its doc comments, from the TypeScript source.
import { join } from 'node:path';
import ts from 'typescript';

export const ROOT = join(__dirname, '../..');
const ENTRY_POINTS = { 'cdk8s-hami': 'src/index.ts', 'cdk8s-hami/testing': 'src/testing/index.ts' };

export interface Documentation {
  readonly description: string;
  readonly defaultValue?: string;
}

export class Api {
  readonly checker: ts.TypeChecker;
  private readonly program: ts.Program;

  constructor() {
    const { config } = ts.readConfigFile(join(ROOT, 'tsconfig.json'), ts.sys.readFile);
    const { options } = ts.parseJsonConfigFileContent(config, ts.sys, ROOT);
    this.program = ts.createProgram(
      Object.values(ENTRY_POINTS).map((file) => join(ROOT, file)),
      options,
    );
    this.checker = this.program.getTypeChecker();
  }

  /** What each entry point exports, by name. */
  get exports(): [entryPoint: string, symbols: ts.Symbol[]][] {
    return Object.entries(ENTRY_POINTS).map(([name, file]) => {
      const module = this.checker.getSymbolAtLocation(
        this.program.getSourceFile(join(ROOT, file)) as ts.Node,
      ) as ts.Symbol;
      return [name, this.checker.getExportsOfModule(module).map((symbol) => this.resolve(symbol))];
    });
  }

  /** These declarations, and those of our own source that their signatures name, each once. */
  reachableFrom(symbols: readonly ts.Symbol[]): ts.Declaration[] {
    const found = new Set(symbols.flatMap((symbol) => symbol.declarations ?? []));
    const visit = (node: ts.Node): void => {
      if (ts.isBlock(node) || isHidden(node)) return;
      for (const declaration of (ts.isIdentifier(node) && this.symbolOf(node)?.declarations) || []) {
        const isType = ts.isInterfaceDeclaration(declaration) || ts.isTypeAliasDeclaration(declaration);
        if (isType && declaration.getSourceFile().fileName.startsWith(join(ROOT, 'src'))) found.add(declaration);
      }
      node.forEachChild(visit);
    };
    for (const declaration of found) visit(declaration);
    return [...found];
  }

  documentation(symbol: ts.Symbol | undefined): Documentation {
    const text = (parts: ts.SymbolDisplayPart[] | undefined): string =>
      ts.displayPartsToString(parts).replace(/\s+/g, ' ');
    const tag = symbol?.getJsDocTags(this.checker).find(({ name }) => name === 'default');
    return { description: text(symbol?.getDocumentationComment(this.checker)), defaultValue: tag && text(tag.text) };
  }

  /** The prop of `HamiProps` at a dotted path. */
  hamiProp(path: string): ts.Symbol | undefined {
    const root = this.exports.flatMap(([, symbols]) => symbols).find(({ name }) => name === 'HamiProps') as ts.Symbol;
    let type: ts.Type | undefined = this.checker.getDeclaredTypeOfSymbol(root);
    let prop: ts.Symbol | undefined;
    for (const name of path.split('.')) {
      const options: readonly ts.Type[] = type?.isUnion() ? type.types : type ? [type] : [];
      prop = options.map((option) => option.getProperty(name)).find(Boolean);
      type = prop && this.checker.getTypeOfSymbol(prop);
    }
    return prop;
  }

  symbolOf(node: ts.Node): ts.Symbol | undefined {
    const symbol = this.checker.getSymbolAtLocation(node);
    return symbol && this.resolve(symbol);
  }

  private resolve(symbol: ts.Symbol): ts.Symbol {
    return symbol.flags & ts.SymbolFlags.Alias ? this.checker.getAliasedSymbol(symbol) : symbol;
  }
}

export function isHidden(node: ts.Node): boolean {
  const hiding = [ts.SyntaxKind.PrivateKeyword, ts.SyntaxKind.ProtectedKeyword];
  return ts.canHaveModifiers(node) && (ts.getModifiers(node) ?? []).some(({ kind }) => hiding.includes(kind));
}
