function T = readtable(file, varargin)
  % Reads delimited text with columns of numbers into a table.
  [data, header, options] = grader_read(file, varargin);
  if ~isempty(data) && any(all(isnan(data), 1)) && isempty(options.TreatAsMissing)
    grader_unsupported('readtable of a column without numbers');
  end
  T = array2table(data, 'VariableNames', options.VariableNames);
  if any(ismember(setdiff(options.VariableNames, header), matlab.lang.makeValidName(header)))
    T.Properties.VariableDescriptions = header;
    warning('MATLAB:table:ModifiedAndSavedVarnames', ['readtable changed the column headers into valid names. ' ...
            'Pass ''VariableNamingRule'', ''preserve'' to keep them.']);
  end
end
